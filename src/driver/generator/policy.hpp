#pragma once

#include <array>

// Every probability of the generator that does not depend on a kernel's family. Those that do are
// in `Mix`. Each is a percentage, unless it is a weight, a factor or a divisor. Changing one
// changes the kernels, and examples/known-failures.txt names those.

namespace clproof::driver::generator::policy {

// Types and literals.
inline constexpr int record_is_union = 20;
inline constexpr int int_not_uint = 25;
inline constexpr int plain_struct = 50;
inline constexpr int union_of_8_bytes = 50;
inline constexpr int union_member_is_vector = 40;
inline constexpr int literal_lane_by_lane = 50;
inline constexpr int literal_near_sign_bit = 50;
/// An array's chance is the mix's `aggregates` over this.
inline constexpr int array_divisor = 4;
/// Weights of a digit, an extreme, a power of two and any bits.
inline constexpr std::array literal_kinds{5, 2, 2, 3};

// Floats.
inline constexpr int other_float_not_float = 70;
inline constexpr int float_literal_has_fraction = 25;
inline constexpr int float_from_input = 30;
inline constexpr int fma_not_other_function = 60;
inline constexpr int negated_operand = 25;

// Places.
inline constexpr int whole_not_part = 70;

// Expressions.
inline constexpr int early_leaf = 10;
inline constexpr int conversion = 15;
inline constexpr int vector_from_parts = 20;
inline constexpr int conditional = 10;
inline constexpr int comparison_as_value = 6;
inline constexpr int leaf_is_literal = 15;
inline constexpr int leaf_of_same_type = 60;
inline constexpr int record_from_conditional = 15;
inline constexpr int record_from_variable = 75;
inline constexpr int computed_member = 70;
inline constexpr int state_changes_by_itself = 50;
inline constexpr int half_of_wider_vector = 40;
inline constexpr int eight_lane_part = 60;
inline constexpr int lanewise_condition = 70;
inline constexpr int unary_minus = 20;
inline constexpr int constant_divisor = 50;
inline constexpr int negative_divisor = 30;
inline constexpr int wrap_as_unsigned = 50;
inline constexpr int logical_condition = 20;
inline constexpr int logical_not = 20;
inline constexpr int and_not_or = 50;
inline constexpr int test_low_bits = 40;
inline constexpr int equal_not_unequal = 50;
inline constexpr int any_not_all = 50;
inline constexpr int constant_index = 50;
inline constexpr int needless_swizzle = 25;
/// A call's chance is the mix's `calls` times the first for a record, or else over the second.
inline constexpr int record_call_factor = 2;
inline constexpr int other_call_divisor = 2;

// Statements.
inline constexpr int uniform_target = 20;
inline constexpr int assign_some_lanes = 30;
inline constexpr int update_record = 60;
inline constexpr int plain_assignment = 20;
inline constexpr int byte_pointer = 25;
inline constexpr int uniform_branch = 85;
inline constexpr int else_branch = 40;
inline constexpr int uniform_loop = 85;
inline constexpr int uniform_trips_when_diverged = 60;
inline constexpr int signed_counter = 30;
inline constexpr int count_down = 25;
inline constexpr int for_loop = 75;
inline constexpr int do_not_while = 50;
inline constexpr int uniform_switch = 80;
inline constexpr int case_ends_in_break = 70;
/// The chance that an outer loop holds only a loop is the mix's `loops` times this.
inline constexpr int loop_nest_factor = 4;
// Weights beside those of the mix's statements.
inline constexpr int assignment_weight = 10;
inline constexpr int declaration_weight = 2;
// Weights of a loop's trip counts, and then of jumps.
inline constexpr int constant_trips_weight = 3;
inline constexpr int input_trips_weight = 4;
inline constexpr int computed_trips_weight = 2;
inline constexpr int break_weight = 4;
inline constexpr int continue_weight = 3;
inline constexpr int return_weight = 1;

// Barriers and shared arrays.
inline constexpr int fence_both_spaces = 15;
inline constexpr int lone_barrier = 10;
inline constexpr int write_own_element = 75;
inline constexpr int tree_reduction = 15;
inline constexpr int read_relative_element = 75;
inline constexpr int read_only_phase = 25;

inline constexpr int carried_from_one_value = 70;
inline constexpr int carried_through_exchange = 30;

// Exits that are never taken.
inline constexpr int exit_in_divergent_branch = 60;
inline constexpr int exit_sets_flag = 25;
inline constexpr int exit_by_local_id = 70;
inline constexpr int exit_leaves_loop = 30;
inline constexpr int barrier_after_exit = 70;

// Functions.
inline constexpr int skip_existing_function = 50;
inline constexpr int short_pure_function = 40;
inline constexpr int return_own_variable = 70;
inline constexpr int pointer_argument = 50;
/// For a pure function, that chance is the mix's `pointers` times this.
inline constexpr int pure_pointer_argument_factor = 5;

inline constexpr int function_reads_ids = 70;

// The kernel.
inline constexpr int required_group_size = 15;
inline constexpr int global_shared_array = 25;
inline constexpr int program_scope_constant = 50;
/// None of these options changes what integer code means.
inline constexpr std::array build_options{"", "-cl-opt-disable", "-cl-std=CL1.2",
                                          "-cl-fast-relaxed-math",
                                          "-cl-mad-enable -cl-no-signed-zeros"};
inline constexpr std::array build_option_weights{14, 3, 1, 1, 1};
/// The last two would let a compiler reorder floating-point operations, and round their results.
inline constexpr std::array float_build_option_weights{16, 3, 1, 0, 0};
/// Sub-groups need a newer language.
inline constexpr std::array sub_group_build_option_weights{17, 3, 0, 0, 0};

/// Each kernel multiplies each share of its family's mix by one of these.
inline constexpr std::array mix_factors{0, 1, 1, 2};

}  // namespace clproof::driver::generator::policy
