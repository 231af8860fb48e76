<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-evscope-capture">
    <comment>evscope capture</comment>
    <icon name="evscope"/>
    <glob pattern="*.evs"/>
    <magic><match type="string" offset="0" value="\x89EVS\r\n"/></magic>
  </mime-type>
</mime-info>
