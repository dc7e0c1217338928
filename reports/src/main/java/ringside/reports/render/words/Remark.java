package ringside.reports.render.words;

import ringside.reports.analysis.findings.Severity;

/** A sentence about something other than a run, which has {@link Statement}s. */
public record Remark(Severity severity, String sentence) {}
