// Declarations for the parser, after Clang's own. No driver sees them.

// Clang's as_type is a macro, and an expression that comes from a macro has no place in the text.
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
#define CLP_FUNCTION __attribute__((overloadable))

// Vendors' functions that Clang does not declare. None takes a pointer.
#define CLP_FOR_SCALARS(form)                                                                 \
  form(char) form(uchar) form(short) form(ushort) form(int) form(uint) form(long) form(ulong) \
      form(half) form(float)
#define CLP_SHUFFLES(T)                               \
  T CLP_FUNCTION qcom_sub_group_shuffle_up(T, ...);   \
  T CLP_FUNCTION qcom_sub_group_shuffle_down(T, ...); \
  T CLP_FUNCTION qcom_sub_group_shuffle_xor(T, ...);
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
CLP_FOR_SCALARS(CLP_SHUFFLES)
int qcom_dot8_acc(uint, uint, int);
uint qcom_udot8_acc(uint, uint, uint);
uint arm_get_core_id(void);
uint __builtin_amdgcn_readfirstlane(uint);
int __builtin_amdgcn_ds_bpermute(int, int);
int __builtin_amdgcn_ds_swizzle(int, int);
int __builtin_amdgcn_mov_dpp(int, int, int, int, bool);
uint __builtin_amdgcn_perm(uint, uint, uint);
