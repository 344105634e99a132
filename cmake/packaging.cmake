include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clproof)
install(TARGETS clproof_cli)
install(TARGETS clproof clproof_public EXPORT clproofTargets)
install(DIRECTORY include/clproof TYPE INCLUDE)
install(EXPORT clproofTargets NAMESPACE clproof:: DESTINATION ${config_folder})
# A program written for one release compiles with every later one.
write_basic_package_version_file(clproofConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/clproofConfig.cmake ${PROJECT_BINARY_DIR}/clproofConfigVersion.cmake
        DESTINATION ${config_folder})
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
install(FILES completions/clproof.bash RENAME clproof
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completions/_clproof DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES completions/clproof.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

if(NOT CLPROOF_SANITIZE)
  install(TARGETS clproof-recorder DESTINATION ${CMAKE_INSTALL_LIBDIR}/clproof)
  add_custom_command(OUTPUT clproof.1 DEPENDS clproof_cli cmake/man_page.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:clproof_cli> -DOUTPUT=clproof.1
            -DVERSION=${PROJECT_VERSION} -DSUMMARY=${PROJECT_DESCRIPTION}
            -P ${PROJECT_SOURCE_DIR}/cmake/man_page.cmake)
  add_custom_target(man_page ALL DEPENDS clproof.1)
  install(FILES ${PROJECT_BINARY_DIR}/clproof.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# Packages of their own, so that a server needs neither a display library nor MPI.
if(CLPROOF_VIEWER)
  install(TARGETS clproof-view COMPONENT viewer)
endif()
if(CLPROOF_FLEET)
  install(TARGETS clproof-fleet COMPONENT fleet)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clproof developers")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME clproof)
# The sanitizer takes any Clang from 14 on, so the one that PoCL brings is enough.
set(any_clang "clang (>= 1:14)")
foreach(version RANGE 14 24)
  string(APPEND any_clang " | clang-${version}")
endforeach()
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS
    "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev, ${any_clang}")
set(CPACK_DEBIAN_VIEWER_PACKAGE_DEPENDS "clproof (= ${PROJECT_VERSION}), fonts-dejavu-core")
set(CPACK_DEBIAN_FLEET_PACKAGE_DEPENDS "clproof (= ${PROJECT_VERSION}), openmpi-bin")
include(CPack)
