# These files are small beside the headers that they share, so a folder is one batch.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)

add_subdirectory(codecs)
add_subdirectory(collections)
add_subdirectory(core)
add_subdirectory(files)
add_subdirectory(formats)
add_subdirectory(numbers)
add_subdirectory(text)
add_subdirectory(time)

pwc_library(pwc_pbc_builtins
  SOURCES builtins.cpp
  USES pwc_pbc_codecs pwc_pbc_collections pwc_pbc_core pwc_pbc_files pwc_pbc_formats
       pwc_pbc_numbers pwc_pbc_ruby pwc_pbc_text pwc_pbc_time)
