# What `cmake --install` and CPack deliver. The top-level CMakeLists.txt includes this when evscope is the main project.
include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/evscope)
set(sources_dir ${CMAKE_INSTALL_DATADIR}/evscope)

foreach(part bus trace model analysis link)
    install(TARGETS evscope_${part} EXPORT evscope)
    install(DIRECTORY core/${part}/include/ TYPE INCLUDE)
endforeach()
install(EXPORT evscope NAMESPACE evscope:: FILE evscopeTargets.cmake DESTINATION ${config_dir})
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/evscopeConfig.cmake.in evscopeConfig.cmake
    INSTALL_DESTINATION ${config_dir} PATH_VARS sources_dir)
write_basic_package_version_file(evscopeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/evscopeConfig.cmake ${PROJECT_BINARY_DIR}/evscopeConfigVersion.cmake
    third_party/FindEvscopeZstd.cmake DESTINATION ${config_dir})

# The inspector must be compiled against the game's own ImGui and imconfig.h, so it is installed as source.
install(DIRECTORY inspector DESTINATION ${sources_dir})
install(FILES core/targets.cmake third_party/FindImGui.cmake DESTINATION ${sources_dir})
configure_file(${CMAKE_CURRENT_LIST_DIR}/installed_sources.cmake.in installed_sources.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/installed_sources.cmake DESTINATION ${sources_dir} RENAME CMakeLists.txt)

# The Debian packages whose code or fonts end up inside what is installed.
set(built_in libasio-dev libtomlplusplus-dev)
if(TARGET evscope_cli)
    install(TARGETS evscope_cli)
    list(APPEND built_in libcli11-dev libfmt-dev nlohmann-json3-dev)
endif()
if(EVSCOPE_BUILD_GUI)
    install(TARGETS evscope_editor evscope_sample)
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/evscope-editor.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/evscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/evscope.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
    list(APPEND built_in libcli11-dev libglm-dev libimgui-dev libstb-dev nlohmann-json3-dev python3-glad
        fonts-font-awesome fonts-jetbrains-mono fonts-roboto-unhinted)
endif()

install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)
list(REMOVE_DUPLICATES built_in)
foreach(package IN LISTS built_in)
    if(EXISTS /usr/share/doc/${package}/copyright)
        file(REAL_PATH /usr/share/doc/${package}/copyright notice)
        install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${package}.txt)
    else()
        install(CODE "message(STATUS \"No licence notice was found for ${package}: add it before you redistribute.\")")
    endif()
endforeach()
# Debian's notices only point to this licence's text.
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses OPTIONAL)

set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME evscope-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The evscope authors" CACHE STRING "The maintainer named in packages")
set(CPACK_PACKAGE_DESCRIPTION "The editor, the command line, and the libraries that a game links.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libzstd-dev) # To link evscope::link.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libimgui-dev)
if(EVSCOPE_BUILD_GUI)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libgl1) # GLFW loads it at run time, where dpkg-shlibdeps cannot see.
endif()
include(CPack)
