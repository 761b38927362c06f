# Code that runs in a browser. It is bundled at build time, and the programs carry the bundles.

find_program(NODE node REQUIRED)

set(PWC_WEB_SCRIPTS ${PROJECT_SOURCE_DIR}/scripts/web)

# The script does nothing while the lock is as it was.
add_custom_target(node_modules
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/install-node-modules
  COMMENT "Checking node_modules"
  VERBATIM)

# pwc_bundle(TARGET NAME ENTRY) bundles a TypeScript file with all that it imports, and embeds the
# result as NAME_script and NAME_style.
function(pwc_bundle target name entry)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  cmake_path(ABSOLUTE_PATH entry)

  add_custom_command(
    OUTPUT ${stem}.js ${stem}.css
    COMMAND ${NODE} ${PWC_WEB_SCRIPTS}/bundle.mjs ${entry} ${stem}
    DEPENDS node_modules ${PWC_WEB_SCRIPTS}/bundle.mjs ${PROJECT_SOURCE_DIR}/package-lock.json
            ${PROJECT_SOURCE_DIR}/tsconfig.json
    DEPFILE ${stem}.d
    COMMENT "Bundling ${entry}"
    VERBATIM)

  pwc_embed(${target} ${name}_script ${stem}.js)
  pwc_embed(${target} ${name}_style ${stem}.css)
endfunction()
