// Reductions of NCCL's types.
#include "collectives.h"
#include <math.h>
#include <string.h>

size_t type_bytes(ncclDataType_t type) {
  static const size_t bytes[ncclNumTypes] = {
      [ncclInt8] = 1,     [ncclUint8] = 1,   [ncclFloat8e4m3] = 1, [ncclFloat8e5m2] = 1,
      [ncclBfloat16] = 2, [ncclFloat16] = 2, [ncclInt32] = 4,      [ncclUint32] = 4,
      [ncclFloat32] = 4,  [ncclInt64] = 8,   [ncclUint64] = 8,     [ncclFloat64] = 8};
  return bytes[type];
}

#define COMBINE(op, a, b)                                                                          \
  ((op) == ncclProd  ? (a) * (b)                                                                   \
   : (op) == ncclMax ? ((a) > (b) ? (a) : (b))                                                     \
   : (op) == ncclMin ? ((a) < (b) ? (a) : (b))                                                     \
                     : (a) + (b))

// NCCL averages integers by dividing the sum, and floats by scaling each input.
#define REDUCE(type, before, after)                                                                \
  for (size_t at = 0; at < count; at++) {                                                          \
    type total = ((const type *)blocks)[at] * (type)(before);                                      \
    for (int rank = 1; rank < size; rank++) {                                                      \
      type next = ((const type *)blocks)[(size_t)rank * count + at] * (type)(before);              \
      total = (type)COMBINE(op, total, next);                                                      \
    }                                                                                              \
    ((type *)result)[at] = (after) == 1 ? total : total / (type)(after);                           \
  }                                                                                                \
  return

// A float of one or two bytes.
struct format {
  int bits, fraction_bits;
};

static int bias(struct format format) {
  return (1 << (format.bits - format.fraction_bits - 2)) - 1;
}

static double decode(struct format format, unsigned bits) {
  unsigned one = 1u << format.fraction_bits, sign = 1u << (format.bits - 1);
  int exponent = (int)((bits & (sign - 1)) / one);
  double magnitude = ldexp(bits % one + (exponent ? one : 0),
                           (exponent ? exponent : 1) - bias(format) - format.fraction_bits);
  return bits & sign ? -magnitude : magnitude;
}

static unsigned encode(struct format format, double value) {
  unsigned sign = 1u << (format.bits - 1);
  int lowest = 1 - bias(format);
  int exponent = value == 0 || ilogb(value) < lowest ? lowest : ilogb(value);
  unsigned bits = ((unsigned)(exponent - lowest) << format.fraction_bits) +
                  (unsigned)rint(ldexp(fabs(value), format.fraction_bits - exponent));
  return (bits < sign ? bits : sign - 1) | (signbit(value) ? sign : 0);
}

static double rounded(struct format format, double value) {
  return decode(format, encode(format, value));
}

static void reduce_short_floats(char *result, const char *blocks, int size, size_t count,
                                ncclRedOp_t op, struct format format) {
  size_t bytes = (size_t)format.bits / 8;
  double scale = op == ncclAvg ? rounded(format, 1.0 / size) : 1;
  for (size_t at = 0; at < count; at++) {
    double total = 0;
    for (int rank = 0; rank < size; rank++) {
      unsigned bits = 0;
      memcpy(&bits, blocks + ((size_t)rank * count + at) * bytes, bytes);
      double next = rounded(format, decode(format, bits) * scale);
      total = rank == 0 ? next : rounded(format, COMBINE(op, total, next));
    }
    unsigned bits = encode(format, total);
    memcpy(result + at * bytes, &bits, bytes);
  }
}

void reduce_blocks(char *result, const char *blocks, int size, size_t count, ncclDataType_t type,
                   ncclRedOp_t op) {
  int divisor = op == ncclAvg ? size : 1;
  switch (type) {
  case ncclInt8:
    REDUCE(int8_t, 1, divisor);
  case ncclUint8:
    REDUCE(uint8_t, 1, divisor);
  case ncclInt32:
    REDUCE(int32_t, 1, divisor);
  case ncclUint32:
    REDUCE(uint32_t, 1, divisor);
  case ncclInt64:
    REDUCE(int64_t, 1, divisor);
  case ncclUint64:
    REDUCE(uint64_t, 1, divisor);
  case ncclFloat32:
    REDUCE(float, 1.0 / divisor, 1);
  case ncclFloat64:
    REDUCE(double, 1.0 / divisor, 1);
  default:
    reduce_short_floats(result, blocks, size, count, op,
                        type == ncclFloat16      ? (struct format){16, 10}
                        : type == ncclBfloat16   ? (struct format){16, 7}
                        : type == ncclFloat8e4m3 ? (struct format){8, 3}
                                                 : (struct format){8, 2});
  }
}
