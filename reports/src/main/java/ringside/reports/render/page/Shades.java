package ringside.reports.render.page;

import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.apache.commons.math3.stat.StatUtils;

/** A logarithmic scale of colours, from pale for the best value to dark for the worst. */
record Shades(double best, double worst) {
  /** Level 0 is a cell without a value, which is transparent. */
  static final int LEVELS = 255;

  /** The scale reaches this far beyond the usual value, so that healthy links are never dark. */
  private static final double LEAST_SPAN = 2.5;

  private static final int[] STOPS = {0xf3f6d5, 0xa9dbb4, 0x4fb0bd, 0x2a6cab, 0x1c1f5e};

  static Shades of(double[][] values, boolean higherIsBetter) {
    double[] all =
        Arrays.stream(values).flatMapToDouble(Arrays::stream).filter(value -> value > 0).toArray();
    if (all.length == 0) {
      return new Shades(1, LEAST_SPAN);
    }
    double least = StatUtils.min(all);
    double most = StatUtils.max(all);
    double usual = StatUtils.geometricMean(all);
    return higherIsBetter
        ? new Shades(most, Math.min(least, usual / LEAST_SPAN))
        : new Shades(least, Math.max(most, usual * LEAST_SPAN));
  }

  int level(double value) {
    return value > 0
        ? 1 + (int) Math.round((LEVELS - 1) * Math.log(value / best) / Math.log(worst / best))
        : 0;
  }

  /** A square of levels, row by row, as a PNG with a pixel for each. */
  static String image(byte[] levels, int width) {
    int[] palette = IntStream.rangeClosed(0, LEVELS).map(Shades::colour).toArray();
    BufferedImage image =
        new BufferedImage(
            width,
            levels.length / width,
            BufferedImage.TYPE_BYTE_INDEXED,
            new IndexColorModel(8, palette.length, palette, 0, false, 0, 0));
    image.getRaster().setDataElements(0, 0, width, levels.length / width, levels);
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    try (MemoryCacheImageOutputStream out = new MemoryCacheImageOutputStream(png)) {
      ImageIO.write(image, "png", out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "data:image/png;base64," + Base64.getEncoder().encodeToString(png.toByteArray());
  }

  private static int colour(int level) {
    if (level == 0) {
      return 0;
    }
    double along = (level - 1.0) / (LEVELS - 1) * (STOPS.length - 1);
    int stop = Math.min((int) along, STOPS.length - 2);
    int colour = 0;
    for (int shift = 0; shift <= 16; shift += 8) {
      int from = STOPS[stop] >> shift & 0xff;
      int to = STOPS[stop + 1] >> shift & 0xff;
      colour |= (int) Math.round(from + (to - from) * (along - stop)) << shift;
    }
    return colour;
  }
}
