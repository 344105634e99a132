#include "driver/suites/language/functions.hpp"

namespace clproof::driver::language {
namespace {

constexpr std::string_view words = "int uint long ulong half float double";
constexpr std::string_view scalars = "{,u}{char,short,int,long} half float double";
constexpr std::string_view integers = "{,u}{char,short,int,long}";
constexpr std::string_view vectors =
    "{char,uchar,short,ushort,int,uint,long,ulong,half,float,double}{2,3,4,8,16}";
constexpr std::string_view integer_vectors = "{,u}{char,short,int,long}{,2,3,4,8,16}";
constexpr std::string_view first_images = "image2d_t image3d_t";
constexpr std::string_view later_images = "image1d_t image1d_array_t image2d_array_t";
constexpr std::string_view all_images = "image{1d,1d_buffer,1d_array,2d,2d_array,3d}_t";
constexpr std::string_view depth_images = "image2d_depth_t image2d_array_depth_t";
constexpr std::string_view mipmapped_images = "image{1d,1d_array,2d,2d_array,3d}_t";

}  // namespace

// clang-format off
const std::vector<FunctionSet>& function_sets() {
  static const std::vector<FunctionSet> sets{
    {"images", "1.1", {
      {"$n = read_image{f,i,ui}($r, sampler, {$x,$y}).x", first_images},
      {"$n = read_image{f,i,ui}($r, sampler, {$x,$y}).x", later_images, "", "1.2"},
      {"$n = read_image{f,i,ui}($r, $x).x", all_images, "", "1.2"},
      {"write_image{f($w, $x, (float4)($n)),i($w, $x, (int4)($n)),ui($w, $x, (uint4)($n))}", "image2d_t"},
      {"write_image{f($w, $x, (float4)($n)),i($w, $x, (int4)($n)),ui($w, $x, (uint4)($n))}", "image{1d,1d_buffer,1d_array,2d_array}_t", "", "1.2"},
      {"$n = get_image_{width,height,channel_order,channel_data_type}($r)", first_images},
      {"$n = get_image_dim($r).x", first_images},
      {"$n = get_image_depth($r)", "image3d_t"},
      {"$n = get_image_{width,channel_order,channel_data_type}($r)", "image{1d,1d_buffer,1d_array,2d_array}_t", "", "1.2"},
      {"$n = get_image_array_size($r)", "image{1d,2d}_array_t", "", "1.2"}}},
    {"cl_khr_3d_image_writes", "1.1", {
      {"write_image{f($w, $x, (float4)($n)),i($w, $x, (int4)($n)),ui($w, $x, (uint4)($n))}", "image3d_t"}}},
    {"cl_khr_depth_images", "1.2", {
      {"$n = read_imagef($r, sampler, {$x,$y})", depth_images},
      {"$n = read_imagef($r, $x)", depth_images},
      {"write_imagef($w, $x, (float)$n)", depth_images},
      {"$n = get_image_{width,height,channel_order,channel_data_type}($r)", depth_images}}},
    {"cl_khr_mipmap_image", "2.0", {
      {"$n = read_image{f,i,ui}($r, sampler, $y, (float)$n).x", mipmapped_images},
      {"$n = get_image_num_mip_levels($r)", mipmapped_images}}},
    {"cl_khr_mipmap_image_writes", "2.0", {
      {"write_imagef($w, $x, (int)$n, (float4)($n))", "image{1d,1d_array,2d,2d_array}_t"}}},
    {"cl_khr_fp64", "1.1", {
      {"$x = {sqrt,exp,sin,floor,sign}($x)", "double double4"},
      {"$x = {pow,fmod,max}($x, $y)", "double double4"},
      {"$x = {fma,mix}($x, $y, $y)", "double double4"}}},
    {"cl_khr_fp16", "1.1", {
      {"$x = {sqrt,exp,sin,floor,sign}($x)", "half half4"},
      {"$x = {pow,fmod,max}($x, $y)", "half half4"},
      {"$x = {fma,mix}($x, $y, $y)", "half half4"},
      {"$n = read_imageh($r, sampler, {$x,$y}).x", first_images},
      {"write_imageh($w, $x, (half4)((half)$n))", "image2d_t"}}},
    {"cl_khr_global_int32_base_atomics", "1.1", {
      {"$x = atom_{add,sub,xchg}((volatile global $T*)$g, $x)", "int uint"},
      {"$x = atom_{inc,dec}((volatile global $T*)$g)", "int uint"},
      {"$x = atom_cmpxchg((volatile global $T*)$g, $x, $y)", "int uint"}}},
    {"cl_khr_local_int32_base_atomics", "1.1", {
      {"$x = atom_{add,sub,xchg}((volatile local $T*)$l, $x)", "int uint"},
      {"$x = atom_{inc,dec}((volatile local $T*)$l)", "int uint"},
      {"$x = atom_cmpxchg((volatile local $T*)$l, $x, $y)", "int uint"}}},
    {"cl_khr_global_int32_extended_atomics", "1.1", {
      {"$x = atom_{min,max,and,or,xor}((volatile global $T*)$g, $x)", "int uint"}}},
    {"cl_khr_local_int32_extended_atomics", "1.1", {
      {"$x = atom_{min,max,and,or,xor}((volatile local $T*)$l, $x)", "int uint"}}},
    {"cl_khr_int64_base_atomics", "1.1", {
      {"$x = atom_{add,sub,xchg}({(volatile global $T*)$g,(volatile local $T*)$l}, $x)", "long ulong"},
      {"$x = atom_{inc,dec}({(volatile global $T*)$g,(volatile local $T*)$l})", "long ulong"},
      {"$x = atom_cmpxchg({(volatile global $T*)$g,(volatile local $T*)$l}, $x, $y)", "long ulong"}}},
    {"cl_khr_int64_extended_atomics", "1.1", {
      {"$x = atom_{min,max,and,or,xor}({(volatile global $T*)$g,(volatile local $T*)$l}, $x)", "long ulong"}}},
    {"cl_ext_float_atomics", "2.0", {
      {"$x = atomic_fetch_{add,sub}_explicit((volatile global atomic_$T*)$g, $x, memory_order_relaxed, memory_scope_work_group)", "float", "__opencl_c_ext_fp32_global_atomic_add"},
      {"$x = atomic_fetch_{add,sub}_explicit((volatile local atomic_$T*)$l, $x, memory_order_relaxed, memory_scope_work_group)", "float", "__opencl_c_ext_fp32_local_atomic_add"},
      {"$x = atomic_fetch_{min,max}_explicit((volatile global atomic_$T*)$g, $x, memory_order_relaxed, memory_scope_work_group)", "float", "__opencl_c_ext_fp32_global_atomic_min_max"},
      {"$x = atomic_fetch_{min,max}_explicit((volatile local atomic_$T*)$l, $x, memory_order_relaxed, memory_scope_work_group)", "float", "__opencl_c_ext_fp32_local_atomic_min_max"},
      {"$x = atomic_fetch_{add,sub}_explicit((volatile global atomic_$T*)$g, $x, memory_order_relaxed, memory_scope_work_group)", "double", "__opencl_c_ext_fp64_global_atomic_add"},
      {"$x = atomic_fetch_{add,sub}_explicit((volatile local atomic_$T*)$l, $x, memory_order_relaxed, memory_scope_work_group)", "double", "__opencl_c_ext_fp64_local_atomic_add"},
      {"$x = atomic_fetch_{min,max}_explicit((volatile global atomic_$T*)$g, $x, memory_order_relaxed, memory_scope_work_group)", "double", "__opencl_c_ext_fp64_global_atomic_min_max"},
      {"$x = atomic_fetch_{min,max}_explicit((volatile local atomic_$T*)$l, $x, memory_order_relaxed, memory_scope_work_group)", "double", "__opencl_c_ext_fp64_local_atomic_min_max"},
      {"$x = atomic_fetch_{add,sub}_explicit((volatile global atomic_$T*)$g, $x, memory_order_relaxed, memory_scope_work_group)", "half", "__opencl_c_ext_fp16_global_atomic_add"},
      {"$x = atomic_fetch_{min,max}_explicit((volatile global atomic_$T*)$g, $x, memory_order_relaxed, memory_scope_work_group)", "half", "__opencl_c_ext_fp16_global_atomic_min_max"},
      {"$x = atomic_exchange_explicit((volatile global atomic_$T*)$g, $x, memory_order_relaxed, memory_scope_work_group)", "half", "__opencl_c_ext_fp16_global_atomic_load_store"}}},
    {"cl_khr_extended_bit_ops", "1.1", {
      {"$x = bitfield_insert($x, $y, $n, $n)", integer_vectors},
      {"$x = as_$T(bitfield_extract_{signed,unsigned}($x, $n, $n))", integer_vectors},
      {"$x = bit_reverse($x)", integer_vectors}}},
    {"cl_khr_integer_dot_product", "1.1", {
      {"$n = dot($x, as_{char4,uchar4}($y))", "char4 uchar4", "__opencl_c_integer_dot_product_input_4x8bit"},
      {"$n = dot_acc_sat($x, as_char4($y), (int)$n)", "char4 uchar4", "__opencl_c_integer_dot_product_input_4x8bit"},
      {"$n = dot_acc_sat($x, $y, $n)", "uchar4", "__opencl_c_integer_dot_product_input_4x8bit"},
      {"$n = dot_4x8packed_{uu_uint,ss_int,us_int,su_int}($x, $y)", "uint", "__opencl_c_integer_dot_product_input_4x8bit_packed"},
      {"$n = dot_acc_sat_4x8packed_{uu_uint,ss_int,us_int,su_int}($x, $y, $n)", "uint", "__opencl_c_integer_dot_product_input_4x8bit_packed"}}},
    {"cl_khr_kernel_clock", "1.1", {
      {"$n = {clock_read_device(),clock_read_hilo_device().x}", "ulong", "__opencl_c_kernel_clock_scope_device"},
      {"$n = {clock_read_work_group(),clock_read_hilo_work_group().x}", "ulong", "__opencl_c_kernel_clock_scope_work_group"},
      {"$n = {clock_read_sub_group(),clock_read_hilo_sub_group().x}", "ulong", "__opencl_c_kernel_clock_scope_sub_group", "2.0"}}},
    {"cl_khr_async_work_group_copy_fence", "1.1", {
      {"async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE)"}}},
    {"cl_khr_extended_async_copies", "1.1", {
      {"async_work_group_copy_2D2D({$l, 0, $g,$g, 0, $l}, 0, 1, $n, $n, $n, $n, 0)"},
      {"async_work_group_copy_3D3D({$l, 0, $g,$g, 0, $l}, 0, 1, $n, $n, $n, $n, $n, $n, $n, 0)"}}},
    {"cl_khr_work_group_uniform_arithmetic", "2.0", {
      {"$x = work_group_{reduce,scan_inclusive,scan_exclusive}_logical_{and,or,xor}($x)", "int"},
      {"$x = work_group_{reduce,scan_inclusive,scan_exclusive}_{and,or,xor}($x)", "int uint long ulong"},
      {"$x = work_group_{reduce,scan_inclusive,scan_exclusive}_mul($x)", words}}},
    {"cl_khr_subgroups", "2.0", {
      {"$n = get_{sub_group_size,max_sub_group_size,num_sub_groups,enqueued_num_sub_groups,sub_group_id,sub_group_local_id}()"},
      {"sub_group_barrier(CLK_LOCAL_MEM_FENCE)"},
      {"sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group)"},
      {"$x = sub_group_{all,any}($x)", "int"},
      {"$x = sub_group_broadcast($x, 0)", words},
      {"$x = sub_group_{reduce,scan_inclusive,scan_exclusive}_{add,min,max}($x)", words}}},
    {"cl_khr_subgroup_extended_types", "2.0", {
      {"$x = sub_group_broadcast($x, 0)", vectors},
      {"$x = sub_group_{reduce,scan_inclusive,scan_exclusive}_{add,min,max}($x)", "{,u}{char,short}"}}},
    {"cl_khr_subgroup_non_uniform_vote", "2.0", {
      {"$n = sub_group_elect()"},
      {"$x = sub_group_non_uniform_{all,any}($x)", "int"},
      {"$n = sub_group_non_uniform_all_equal($x)", scalars}}},
    {"cl_khr_subgroup_ballot", "2.0", {
      {"$x = sub_group_non_uniform_broadcast($x, 0)", scalars},
      {"$x = sub_group_non_uniform_broadcast($x, 0)", vectors},
      {"$x = sub_group_broadcast_first($x)", scalars},
      {"$x = sub_group_ballot((int)$n)", "uint4"},
      {"$n = sub_group_inverse_ballot($x)", "uint4"},
      {"$n = sub_group_ballot_bit_extract($x, $n)", "uint4"},
      {"$n = sub_group_ballot_{bit_count,inclusive_scan,exclusive_scan,find_lsb,find_msb}($x)", "uint4"},
      {"$x = get_sub_group_{eq,ge,gt,le,lt}_mask()", "uint4"}}},
    {"cl_khr_subgroup_non_uniform_arithmetic", "2.0", {
      {"$x = sub_group_non_uniform_{reduce,scan_inclusive,scan_exclusive}_{add,mul,min,max}($x)", scalars},
      {"$x = sub_group_non_uniform_{reduce,scan_inclusive,scan_exclusive}_{and,or,xor}($x)", integers},
      {"$x = sub_group_non_uniform_{reduce,scan_inclusive,scan_exclusive}_logical_{and,or,xor}($x)", "int"}}},
    {"cl_khr_subgroup_shuffle", "2.0", {
      {"$x = sub_group_shuffle{,_xor}($x, $n)", scalars}}},
    {"cl_khr_subgroup_shuffle_relative", "2.0", {
      {"$x = sub_group_shuffle_{up,down}($x, $n)", scalars}}},
    {"cl_khr_subgroup_clustered_reduce", "2.0", {
      {"$x = sub_group_clustered_reduce_{add,mul,min,max}($x, 1)", scalars},
      {"$x = sub_group_clustered_reduce_{and,or,xor}($x, 1)", integers},
      {"$x = sub_group_clustered_reduce_logical_{and,or,xor}($x, 1)", "int"}}},
    {"cl_khr_subgroup_rotate", "2.0", {
      {"$x = sub_group_rotate($x, (int)$n)", scalars},
      {"$x = sub_group_clustered_rotate($x, (int)$n, 1)", scalars}}},
    {"cl_intel_subgroups", "1.2", {
      {"$x = intel_sub_group_shuffle{,_xor}($x, $n)", "{int,uint,float}{,2,3,4,8,16} long ulong half double"},
      {"$x = intel_sub_group_shuffle_{up,down}($x, $y, $n)", "{int,uint,float}{,2,3,4,8,16} long ulong half double"},
      {"$x = intel_sub_group_block_read$N((const global uint*)$g)", "uint{,2,4,8}"},
      {"intel_sub_group_block_write$N((global uint*)$g, $x)", "uint{,2,4,8}"}}},
    {"cl_intel_subgroups_char", "1.2", {
      {"$x = intel_sub_group_broadcast($x, 0)", "char uchar"},
      {"$x = intel_sub_group_{reduce,scan_inclusive,scan_exclusive}_{add,min,max}($x)", "char uchar"},
      {"$x = intel_sub_group_shuffle{,_xor}($x, $n)", "{,u}char{,2,4,8,16}"},
      {"$x = intel_sub_group_block_read_uc$N((const global uchar*)$g)", "uchar{,2,4,8,16}"},
      {"intel_sub_group_block_write_uc$N((global uchar*)$g, $x)", "uchar{,2,4,8,16}"}}},
    {"cl_intel_subgroups_short", "1.2", {
      {"$x = intel_sub_group_broadcast($x, 0)", "short ushort"},
      {"$x = intel_sub_group_{reduce,scan_inclusive,scan_exclusive}_{add,min,max}($x)", "short ushort"},
      {"$x = intel_sub_group_shuffle{,_xor}($x, $n)", "{,u}short{,2,4,8,16}"},
      {"$x = intel_sub_group_block_read_us$N((const global ushort*)$g)", "ushort{,2,4,8}"},
      {"intel_sub_group_block_write_us$N((global ushort*)$g, $x)", "ushort{,2,4,8}"}}},
    {"cl_intel_subgroups_long", "1.2", {
      {"$x = intel_sub_group_block_read_ul$N((const global ulong*)$g)", "ulong{,2,4,8}"},
      {"intel_sub_group_block_write_ul$N((global ulong*)$g, $x)", "ulong{,2,4,8}"}}},
  };
  return sets;
}
// clang-format on

}  // namespace clproof::driver::language
