package ringside.reports.render.words;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import ringside.reports.analysis.fit.Fit;
import ringside.reports.analysis.fit.Piece;
import ringside.reports.analysis.results.Curve;

/** A row of the tables of fits. */
public record FitRow(Curve curve, Fit fit, Piece piece) {
  public static List<FitRow> allOf(List<Curve> curves) {
    List<FitRow> rows = new ArrayList<>();
    for (Curve curve : curves) {
      curve
          .fit()
          .ifPresent(fit -> fit.pieces().forEach(one -> rows.add(new FitRow(curve, fit, one))));
    }
    return rows;
  }

  /** What to doubt about it. */
  public String note() {
    StringJoiner notes = new StringJoiner("; ");
    if (piece.equals(fit.pieces().getFirst()) && fit.alphaIsExtrapolated()) {
      notes.add("alpha is extrapolated");
    }
    if (piece.equals(fit.pieces().getLast()) && !fit.betaHasSettled()) {
      notes.add("beta has not settled");
    }
    if (piece.isInterpolation()) {
      notes.add("interpolation of two sizes");
    }
    if (piece.alphaNanos().value() == 0) {
      notes.add("alpha is clamped to 0");
    }
    if (piece.betaNanosPerByte().value() == 0) {
      notes.add("beta is clamped to 0");
    }
    List<Fit.Gap> gaps = fit.gaps().stream().filter(this::names).toList();
    if (!gaps.isEmpty()) {
      notes.add(FitWords.uncovered(gaps));
    }
    return notes.toString();
  }

  /** A gap is named by the piece before it, or else by the first. */
  private boolean names(Fit.Gap gap) {
    return fit.pieces().reversed().stream()
        .filter(one -> one.toBytes() < gap.fromBytes())
        .findFirst()
        .orElse(fit.pieces().getFirst())
        .equals(piece);
  }
}
