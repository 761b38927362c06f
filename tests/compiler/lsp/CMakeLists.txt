foreach(suite actions completion findings hover navigation neovim protocol rename)
  add_test(NAME lsp_${suite}
    COMMAND Python3::Interpreter -B -m unittest ${suite}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(lsp_${suite} PROPERTIES
    ENVIRONMENT PWC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
