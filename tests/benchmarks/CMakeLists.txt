evscope_add_parts(bus model analysis inspector editor link cli)
