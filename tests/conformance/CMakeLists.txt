set(run Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:pwc>)

foreach(folder pbc oozie lint)
  add_test(NAME conformance_${folder} COMMAND ${run} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endforeach()

add_test(NAME conformance_via_plan COMMAND ${run} --via-plan)
