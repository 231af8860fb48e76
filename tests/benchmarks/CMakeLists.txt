foreach(part bus model analysis inspector link cli)
    add_subdirectory(${part})
endforeach()
