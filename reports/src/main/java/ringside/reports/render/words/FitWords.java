package ringside.reports.render.words;

import java.util.ArrayList;
import java.util.List;
import ringside.plan.Bytes;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.fit.Fit;
import ringside.reports.analysis.fit.Piece;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;

/** A curve's headline: alpha and beta, each with the sizes and the error of its own piece. */
final class FitWords {
  private FitWords() {}

  static String headline(Finding.Modelled model) {
    Fit fit = model.fit();
    List<String> clauses = new ArrayList<>(List.of(figures(fit)));
    double busbw = model.peak().busbwGBps().orElse(0.0);
    if (busbw > 0) {
      clauses.add(
          "busbw peaks at %s at %s"
              .formatted(
                  Figures.bandwidth(busbw, model.curve().unit()),
                  Bytes.text(model.peak().sizeBytes())));
    }
    if (!fit.changes().isEmpty()) {
      clauses.add(
          "the curve changes (protocol or cache) at " + Phrases.list(fit.changes(), Bytes::text));
    }
    if (!fit.gaps().isEmpty()) {
      clauses.add(uncovered(fit.gaps()));
    }
    return "%s: %s. Over all %s sizes, the leave-one-out error is %s (at worst %s)."
        .formatted(
            model.curve().name(),
            String.join("; ", clauses),
            fit.sizes(),
            Figures.percent(fit.leaveOneOut().median()),
            Figures.percent(fit.leaveOneOut().worst()));
  }

  static String uncovered(List<Fit.Gap> gaps) {
    return "no piece covers "
        + String.join(
            ", ", gaps.stream().map(gap -> Phrases.sizes(gap.fromBytes(), gap.toBytes())).toList());
  }

  private static String figures(Fit fit) {
    Piece first = fit.pieces().getFirst();
    Piece last = fit.pieces().getLast();
    String alpha =
        alpha(first) + doubt(fit.alphaNanos().value(), fit.alphaIsExtrapolated(), "extrapolated");
    String beta =
        beta(last) + doubt(fit.betaNanosPerByte().value(), !fit.betaHasSettled(), "not settled");
    // One piece's alpha and another's beta make no line, so each names its own partner.
    return fit.pieces().size() == 1
        ? "alpha is %s and beta %s %s".formatted(alpha, beta, scope(last, ""))
        : "alpha is %s %s, and beta %s %s"
            .formatted(
                alpha,
                scope(first, "plus " + beta(first) + ", "),
                beta,
                scope(last, "plus " + alpha(last) + ", "));
  }

  private static String doubt(double value, boolean applies, String doubt) {
    return value == 0 ? " (clamped)" : applies ? " (" + doubt + ")" : "";
  }

  private static String scope(Piece piece, String partner) {
    return "for %s (%s%smedian error %s)"
        .formatted(
            Phrases.sizes(piece.fromBytes(), piece.toBytes()),
            partner,
            piece.isInterpolation() ? "an interpolation of two sizes, " : "",
            Figures.percent(piece.errors().median()));
  }

  private static String alpha(Piece piece) {
    return Figures.time(piece.alphaNanos().value());
  }

  private static String beta(Piece piece) {
    return Figures.number(piece.betaNanosPerByte().value()) + " ns/B";
  }
}
