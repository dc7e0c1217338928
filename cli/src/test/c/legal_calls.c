// Makes legal but uncommon MPI calls, on communicators of MIN_RANKS ranks up to the world size.
//
//   legal_calls TIMEOUT_SECONDS MIN_RANKS [OP MIN_BYTES]...
//
// MIN_BYTES is the size that Open MPI looks up in its rules, rounded up to whole elements. Prints
// "OP MIN_BYTES RANKS correct" or "... wrong" for each, and exits 1 if a result was wrong.
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// The function x -> factor * x + offset. Its MPI datatype skips the padding.
struct affine {
  uint32_t padding, factor, offset;
};

enum { AFFINE_BYTES = 2 * sizeof(uint32_t) };

struct reduction {
  MPI_User_function *function;
  MPI_Op op;
};

static MPI_Comm comm;
static int rank, rank_count;
static MPI_Datatype affine_type;

// Function composition is associative, but not commutative.
static void compose_affines(void *in, void *in_out, int *count, MPI_Datatype *type) {
  (void)type;
  struct affine *left = in, *right = in_out;
  for (int i = 0; i < *count; i++) {
    right[i].offset = left[i].factor * right[i].offset + left[i].offset;
    right[i].factor *= left[i].factor;
  }
}

static void add_affines(void *in, void *in_out, int *count, MPI_Datatype *type) {
  (void)type;
  struct affine *left = in, *right = in_out;
  for (int i = 0; i < *count; i++) {
    right[i].offset += left[i].offset;
    right[i].factor += left[i].factor;
  }
}

static struct affine *create_affines(int owner, int count) {
  struct affine *affines = calloc(count, sizeof *affines);
  for (int i = 0; i < count; i++) {
    affines[i].factor = 2u * (i + 7 * owner) + 3;
    affines[i].offset = 2654435761u * (owner + 1) * (owner + 3) + i;
  }
  return affines;
}

// MPI defines the result as the reduction in rank order.
static struct affine *compute_expected(struct reduction reduction, int count) {
  struct affine *expected = create_affines(rank_count - 1, count);
  for (int owner = rank_count - 2; owner >= 0; owner--) {
    struct affine *operand = create_affines(owner, count);
    reduction.function(operand, expected, &count, NULL);
    free(operand);
  }
  return expected;
}

static bool check_reduction(const char *op, int bytes, struct reduction reduction, int root,
                            bool in_place) {
  int block_count = (bytes - 1) / (AFFINE_BYTES * rank_count) + 1;
  bool scatters = strcmp(op, "reduce_scatter") == 0;
  int count = scatters ? block_count * rank_count : (bytes - 1) / AFFINE_BYTES + 1;
  struct affine *input = create_affines(rank, count), *buffer = calloc(count, sizeof *buffer);
  struct affine *output = in_place ? input : buffer, *expected = compute_expected(reduction, count);
  const void *send = in_place ? MPI_IN_PLACE : input;
  int first_index = 0, result_count = count;
  if (scatters) {
    MPI_Reduce_scatter_block(send, output, block_count, affine_type, reduction.op, comm);
    first_index = rank * block_count;
    result_count = block_count;
  } else if (strcmp(op, "all_reduce") == 0) {
    MPI_Allreduce(send, output, count, affine_type, reduction.op, comm);
  } else if (rank == root) {
    MPI_Reduce(send, output, count, affine_type, reduction.op, root, comm);
  } else {
    MPI_Reduce(input, NULL, count, affine_type, reduction.op, root, comm);
    result_count = 0;
  }
  bool correct = memcmp(output, expected + first_index, result_count * sizeof *output) == 0;
  free(input);
  free(buffer);
  free(expected);
  return correct;
}

static int compute_value(int source, int destination, int index) {
  return (source * 16 + destination + 1) * 1000003 + index;
}

// After a wrong transfer, unmatched messages could block the next call.
static void require_block(const int *block, int count, int source, int destination) {
  for (int i = 0; i < count; i++) {
    if (block[i] != compute_value(source, destination, i)) {
      fprintf(stderr, "rank %d of %d: element %d is wrong\n", rank, rank_count, i);
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
  }
}

static void fill_block(int *block, int count, int source, int destination) {
  for (int i = 0; i < count; i++) {
    block[i] = compute_value(source, destination, i);
  }
}

// Odd ranks describe the buffer as one element, even ranks as many: equal type signatures.
static void check_broadcast(int bytes, int root) {
  int count = (bytes - 1) / sizeof(int) + 1, *buffer = calloc(count, sizeof(int));
  MPI_Datatype block_type;
  MPI_Type_contiguous(count, MPI_INT, &block_type);
  MPI_Type_commit(&block_type);
  if (rank == root) {
    fill_block(buffer, count, root, 0);
  }
  MPI_Bcast(buffer, rank % 2 ? 1 : count, rank % 2 ? block_type : MPI_INT, root, comm);
  require_block(buffer, count, root, 0);
  MPI_Type_free(&block_type);
  free(buffer);
}

// The send count and datatype that MPI ignores differ between ranks, or are no valid handle.
static void check_ignored_arguments(const char *op, int bytes) {
  int count = (bytes - 1) / (sizeof(int) * rank_count) + 1;
  int *blocks = calloc(rank_count * count, sizeof(int)), *own_block = blocks + rank * count;
  if (strcmp(op, "scatter") == 0) {
    for (int peer = 0; rank == 0 && peer < rank_count; peer++) {
      fill_block(blocks + peer * count, count, 0, peer);
    }
    MPI_Scatter(blocks, rank ? 0 : count, rank ? MPI_DATATYPE_NULL : MPI_INT,
                rank ? own_block : MPI_IN_PLACE, count, MPI_INT, 0, comm);
    require_block(own_block, count, 0, rank);
  } else if (strcmp(op, "all_to_all") == 0) {
    for (int peer = 0; peer < rank_count; peer++) {
      fill_block(blocks + peer * count, count, rank, peer);
    }
    MPI_Alltoall(MPI_IN_PLACE, 0, (MPI_Datatype)0, blocks, count, MPI_INT, comm);
    for (int peer = 0; peer < rank_count; peer++) {
      require_block(blocks + peer * count, count, peer, rank);
    }
  } else {
    bool to_all = strcmp(op, "all_gather") == 0;
    fill_block(own_block, count, rank, 0);
    int send_count = rank ? count : 0;
    MPI_Datatype send_type = rank ? MPI_INT : MPI_DATATYPE_NULL;
    if (to_all) {
      MPI_Allgather(MPI_IN_PLACE, send_count, send_type, blocks, count, MPI_INT, comm);
    } else {
      MPI_Gather(rank ? own_block : MPI_IN_PLACE, send_count, send_type, blocks, count, MPI_INT, 0,
                 comm);
    }
    for (int peer = 0; (to_all || rank == 0) && peer < rank_count; peer++) {
      require_block(blocks + peer * count, count, peer, 0);
    }
  }
  free(blocks);
}

static double read_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

// All ranks are on one host, so they share a clock.
static bool check_barrier(int late_rank) {
  usleep(rank == late_rank ? 5000 : 0);
  double entry_time = read_clock();
  MPI_Barrier(comm);
  double exit_time = read_clock();
  MPI_Allreduce(MPI_IN_PLACE, &entry_time, 1, MPI_DOUBLE, MPI_MAX, comm);
  return exit_time >= entry_time;
}

static bool check_op(const char *op, int bytes, const struct reduction reductions[2]) {
  bool correct = true;
  int roots[] = {0, 1, rank_count - 1};
  if (strstr(op, "reduce")) {
    for (int i = 0; i < (strcmp(op, "reduce") == 0 ? 3 : 1); i++) {
      for (int variant = 0; variant < 4; variant++) {
        correct &= check_reduction(op, bytes, reductions[variant / 2], roots[i], variant % 2);
      }
    }
  } else if (strcmp(op, "broadcast") == 0) {
    for (int i = 0; i < 3; i++) {
      check_broadcast(bytes, roots[i]);
    }
  } else if (strcmp(op, "barrier") == 0) {
    for (int i = 0; i < 3; i++) {
      correct &= check_barrier(roots[i]);
    }
  } else {
    check_ignored_arguments(op, bytes);
  }
  MPI_Allreduce(MPI_IN_PLACE, &correct, 1, MPI_C_BOOL, MPI_LAND, comm);
  return correct;
}

int main(int argument_count, char **arguments) {
  int world_size, exit_code = 0;
  MPI_Init(&argument_count, &arguments);
  alarm(atoi(arguments[1]));
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world_size);
  MPI_Datatype fields_type;
  MPI_Type_create_indexed_block(1, 2, (int[]){1}, MPI_UINT32_T, &fields_type);
  MPI_Type_create_resized(fields_type, 0, sizeof(struct affine), &affine_type);
  MPI_Type_commit(&affine_type);
  struct reduction reductions[] = {{.function = compose_affines}, {.function = add_affines}};
  MPI_Op_create(compose_affines, false, &reductions[0].op);
  MPI_Op_create(add_affines, true, &reductions[1].op);
  for (rank_count = atoi(arguments[2]); rank_count <= world_size; rank_count++) {
    MPI_Comm_split(MPI_COMM_WORLD, rank < rank_count ? 0 : MPI_UNDEFINED, rank, &comm);
    for (int i = 3; comm != MPI_COMM_NULL && i + 1 < argument_count; i += 2) {
      bool correct = check_op(arguments[i], atoi(arguments[i + 1]), reductions);
      exit_code |= !correct;
      if (rank == 0) {
        printf("%s %s %d %s\n", arguments[i], arguments[i + 1], rank_count,
               correct ? "correct" : "wrong");
        fflush(stdout);
      }
    }
  }
  MPI_Finalize();
  return exit_code;
}
