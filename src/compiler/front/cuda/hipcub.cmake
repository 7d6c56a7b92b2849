# hipCUB's headers for single algorithms, each of which gives all of hipCUB.
set(parts util_allocator util_ptx util_type thread/thread_operators)
macro(add_parts prefix suffix)
    foreach(name ${ARGN})
        list(APPEND parts ${prefix}${name}${suffix})
    endforeach()
endmacro()
add_parts(warp/warp_ "" exchange load merge_sort reduce scan store)
add_parts(block/block_ "" adjacent_difference discontinuity exchange histogram load merge_sort
          radix_rank radix_sort reduce run_length_decode scan shuffle store)
add_parts(device/device_ "" adjacent_difference histogram merge_sort partition radix_sort reduce
          run_length_encode scan segmented_radix_sort segmented_reduce segmented_sort select spmv)
add_parts(iterator/ _iterator arg_index_input cache_modified_input cache_modified_output
          constant_input counting_input discard_output transform_input)

set(folder include/warpc/cuda/hipcub)
foreach(part ${parts})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${folder}/${part}.hpp
         CONTENT "#include <hipcub/hipcub.hpp>\n")
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/${folder}/ DESTINATION ${folder})
