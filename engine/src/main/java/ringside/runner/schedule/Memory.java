package ringside.runner.schedule;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.plan.BackendKind;
import ringside.plan.Settings;
import ringside.plan.Task;
import ringside.plan.Words;
import ringside.wire.Job;

/** Where a launch's buffers live. On GPUs, MPI and copies need as much again on the host. */
record Memory(HostMemory host, List<GpuShare> gpus) {
  /** The largest size that fits, in a launch that runs all these series. */
  long largestSize(double memoryFactor, List<Settings> series) {
    long onHost =
        usesHost(series.stream())
            ? (long) (host.sharePerRank(memoryFactor) / HostMemory.bytesPerByteOfSize(series))
            : Long.MAX_VALUE;
    int buffers = series.stream().allMatch(settings -> settings.get(Words.IN_PLACE)) ? 1 : 2;
    return gpus.stream()
        .mapToLong(share -> share.sharePerRank(memoryFactor) / buffers)
        .reduce(onHost, Math::min);
  }

  /** Returns what each rank needs on its device. */
  long requireRoomFor(Job job) {
    Optional<Long> onGpu = gpus.stream().map(share -> share.requireRoomFor(job)).reduce(Math::max);
    long onHost = usesHost(job.tasks().stream().map(Task::settings)) ? host.requireRoomFor(job) : 0;
    return onGpu.orElse(onHost);
  }

  private boolean usesHost(Stream<Settings> series) {
    return gpus.isEmpty()
        || series.anyMatch(settings -> settings.get(Words.BACKEND) != BackendKind.NCCL);
  }
}
