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
#define READ(name, mine) read_reals(name##_column, all_##name, mine)

#define DEFINE_READ(name, type)                                                                \
  INLINE reals name(global const type* column, double value, rows mine) {                      \
    if (!column) return value;                                                                 \
    column += mine.first;                                                                      \
    if (WIDTH == 1 || mine.count == WIDTH) return VECTOR(convert_double)(LOAD(column));        \
    double lanes[WIDTH];                                                                       \
    for (uint lane = 0; lane < WIDTH; ++lane) lanes[lane] = column[min(lane, mine.count - 1)]; \
    return LOAD(lanes);                                                                        \
  }
DEFINE_READ(read_reals, double)
DEFINE_READ(read_signs, char)

#define DEFINE_WRITE(name, type)                                                 \
  INLINE void name(global type* column, VECTOR(type) values, rows mine) {        \
    if (!column) return;                                                         \
    column += mine.first;                                                        \
    if (WIDTH == 1 || mine.count == WIDTH) {                                     \
      STORE(values, column);                                                     \
    } else {                                                                     \
      type lanes[WIDTH];                                                         \
      STORE(values, lanes);                                                      \
      for (uint lane = 0; lane < mine.count; ++lane) column[lane] = lanes[lane]; \
    }                                                                            \
  }
DEFINE_WRITE(write_reals, double)
DEFINE_WRITE(write_bytes, uchar)

#define WRITE_STATUS(column, status, mine) write_bytes(column, VECTOR(convert_uchar)(status), mine)
