foreach(part bus trace model analysis link)
    add_subdirectory(${part})
endforeach()
