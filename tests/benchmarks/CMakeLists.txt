foreach(part bus model analysis inspector link programs)
    add_subdirectory(${part})
endforeach()
