package ringside.rank;

import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import ringside.plan.BackendKind;
import ringside.plan.Op;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.rank.backend.BufferLayout.Buffers;
import ringside.wire.Job;

/** A rank's send and receive buffers, which a launch's points share. */
final class RankBuffers {
  private final RankResources resources;
  private final Job job;
  private @Nullable Buffers buffers;
  private boolean fromNccl;

  RankBuffers(RankResources resources, Job job) {
    this.resources = resources;
    this.job = job;
  }

  /** Whether the series needs other memory than is held. Copies take what there is. */
  boolean mustChangeFor(Settings series) {
    return buffers == null
        || (!series.get(Words.OP).has(Op.Trait.COPIES) && wantsNccl(series) != fromNccl);
  }

  /**
   * NCCL gets memory of its own making, and MPI plain memory, which is all that its older
   * transports can share between processes. No backend may be open while that changes.
   */
  Buffers of(Settings series) {
    if (buffers == null || mustChangeFor(series)) {
      if (buffers != null) {
        LongStream.of(buffers.send(), buffers.receive())
            .distinct()
            .forEach(resources.device()::free);
      }
      fromNccl = wantsNccl(series);
      long bytes = Math.max(1, job.bufferBytes());
      long send = allocate(bytes);
      int alignment = resources.gpu().isPresent() ? Series.GPU_ALIGNMENT : 1;
      buffers = new Buffers(send, job.buffers() == 1 ? send : allocate(bytes), bytes, alignment);
    }
    return buffers;
  }

  private boolean wantsNccl(Settings series) {
    return resources.gpu().isPresent() && series.get(Words.BACKEND) == BackendKind.NCCL;
  }

  private long allocate(long bytes) {
    return fromNccl
        ? resources.gpu().orElseThrow().allocateForNccl(bytes)
        : resources.device().allocate(bytes);
  }
}
