// Reads and writes WIDTH rows of a column. A null input stands for one value in every row, and a
// null output for one that is not wanted.

typedef struct {
  size_t first;
  uint count;  // Under WIDTH only at the end of the table.
} rows;

INLINE rows rows_of_work_item(uint total) {
  rows mine;
  mine.first = (get_global_id(1) * get_global_size(0) + get_global_id(0)) * WIDTH;
  mine.count = mine.first < total ? min((uint)(total - mine.first), (uint)WIDTH) : 0;
  return mine;
}

#define INPUT(type, name) global const type *name##_column, double all_##name
#define READ(name, mine) read_double(name##_column, all_##name, mine)

#define DEFINE_COLUMN(type)                                                                   \
  typedef struct UNALIGNED {                                                                  \
    VECTOR(type) values;                                                                      \
  } unaligned_##type;                                                                         \
  INLINE VECTOR(type) read_last_##type(global const type* column, uint count) {               \
    type lanes[WIDTH];                                                                        \
    _Pragma("unroll 1") for (uint lane = 0; lane < WIDTH; ++lane) lanes[lane] =               \
        column[min(lane, count - 1)];                                                         \
    return LOAD(lanes);                                                                       \
  }                                                                                           \
  INLINE void write_last_##type(global type* column, VECTOR(type) values, uint count) {       \
    type lanes[WIDTH];                                                                        \
    STORE(values, lanes);                                                                     \
    _Pragma("unroll 1") for (uint lane = 0; lane < count; ++lane) column[lane] = lanes[lane]; \
  }                                                                                           \
  INLINE reals read_##type(global const type* column, double value, rows mine) {              \
    if (!column) return value;                                                                \
    column += mine.first;                                                                     \
    FETCH_AHEAD(column);                                                                      \
    return VECTOR(convert_double)(WIDTH == 1 || mine.count == WIDTH                           \
                                      ? ((global const unaligned_##type*)column)->values      \
                                      : read_last_##type(column, mine.count));                \
  }                                                                                           \
  INLINE void write_##type(global type* column, VECTOR(type) values, rows mine) {             \
    if (!column) return;                                                                      \
    column += mine.first;                                                                     \
    FETCH_AHEAD(column);                                                                      \
    if (WIDTH == 1 || mine.count == WIDTH) {                                                  \
      ((global unaligned_##type*)column)->values = values;                                    \
    } else {                                                                                  \
      write_last_##type(column, values, mine.count);                                          \
    }                                                                                         \
  }

DEFINE_COLUMN(double)
DEFINE_COLUMN(char)

#define WRITE_STATUS(column, status, mine) write_char(column, VECTOR(convert_char)(status), mine)
