# `cmake --install build` installs the programs, the manual and the example, and
# `cmake --build build --target package` makes a Debian package of them.

include(GNUInstallDirs)

# pwc calls the pwc-run that lies beside it.
install(TARGETS pwc pwc-run pwc-console)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN .* EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pwc maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiler and runtime for batch workflows")
set(CPACK_PACKAGE_DESCRIPTION
"pwc checks workflows in Patriot's PBC and Oozie's XML on every date, and
compiles them to a static plan, or for Oozie, systemd or Airflow. pwc-run
runs the plans, and pwc-console shows them in a browser.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)

# dpkg-shlibdeps finds the linked libraries. The others are read, loaded or called at run time.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "curl, libmariadb3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "default-mta | mail-transport-agent")

include(CPack)
