package ringside.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.plan.Workload.Transfer;
import ringside.rank.backend.Backend.Prepared;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Unsupported;
import ringside.rank.measure.GroupCommunicators;
import ringside.rank.measure.Sampler;
import ringside.rank.measure.Samples;
import ringside.rank.measure.TimingLoop;
import ringside.rank.verify.Verifier;
import ringside.run.Measurement;

/** Takes a playing rank through one point: bind, fill, rehearse, time, check. */
record PointRunner(
    RankResources resources,
    BufferLayout.Buffers buffers,
    Verifier verifier,
    Runnable showProgress) {
  /** Later sizes rehearse too, in case a newly loaded class has undone the compiled code. */
  private static final long LATER_REHEARSAL_NANOS = 10_000_000;

  /** {@code first} is true for the first size of a series. */
  PointOutcome run(GroupCommunicators groups, Settings settings, Transfer transfer, boolean first) {
    try {
      return run(groups, settings, locate(transfer, groups, settings), first);
    } catch (Unsupported refusal) {
      return PointOutcome.unsupported(String.valueOf(refusal.getMessage()));
    }
  }

  private Operation locate(Transfer transfer, GroupCommunicators groups, Settings settings) {
    Op.Member member = new Op.Member(groups.group().rank(), groups.group().size(), transfer.root());
    BufferLayout layout = BufferLayout.of(transfer, member, buffers, Sampler.mostSlots(settings));
    return resources.locate(new Operation(transfer, member, layout));
  }

  private PointOutcome run(
      GroupCommunicators groups, Settings settings, Operation operation, boolean first) {
    Prepared prepared = prepareTogether(groups, operation, settings);
    List<Integer> members = groups.members();
    long seed = settings.get(Words.SEED);
    verifier.fill(operation, members, seed);
    if (!isOneColdCall(settings)) {
      TimingLoop.rehearse(prepared, first ? Long.MAX_VALUE : LATER_REHEARSAL_NANOS);
    }
    Samples samples = new Sampler(groups, prepared, settings, showProgress).run();
    resources.gpu().ifPresent(RankGpu::warnOfThrottling);

    List<String> notes = new ArrayList<>(prepared.notes());
    Optional<String> wrong = Optional.empty();
    if (settings.get(Words.VERIFY)) {
      wrong = verifier.check(operation, prepared, members, seed);
      long[] any = groups.group().max(wrong.isPresent() ? 1 : 0, verifier.fellBackToHost() ? 1 : 0);
      if (any[0] == 1) {
        resources.backend(groups, 0, settings, buffers).knownFault(operation).ifPresent(notes::add);
      }
      if (any[1] == 1) {
        notes.add(Measurement.CHECKED_ON_HOST);
      }
    }
    prepared.call().release();
    return PointOutcome.timed(samples, members, operation.member().rank(), wrong, notes, List.of());
  }

  // That is how data is checked over hundreds of series, and its time means nothing.
  private static boolean isOneColdCall(Settings settings) {
    return settings.find(Words.WARMUPS).equals(Optional.of(0))
        && settings.find(Words.TRIALS).equals(Optional.of(1));
  }

  // Groups line up together, so one that cannot run the point stops them all.
  private Prepared prepareTogether(
      GroupCommunicators groups, Operation operation, Settings settings) {
    Prepared prepared;
    try {
      Optional<String> undefined = operation.transfer().whyUndefined(operation.member().size());
      if (undefined.isPresent()) {
        throw new Unsupported(undefined.get());
      }
      prepared = resources.backend(groups, 0, settings, buffers).prepare(operation, settings);
    } catch (Unsupported refusal) {
      groups.playing().max(1);
      throw refusal;
    }
    if (groups.playing().max(0)[0] == 1) {
      prepared.call().release();
      throw new Unsupported("another group cannot run this point");
    }
    return prepared;
  }
}
