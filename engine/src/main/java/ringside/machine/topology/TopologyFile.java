package ringside.machine.topology;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import ringside.fault.BadInput;
import ringside.plan.Bytes;

/** Reads a saved topology: hwloc's or NCCL's XML, or the text of a GPU vendor's tool. */
public final class TopologyFile {
  private static final int MOST_BYTES = 64 << 20;
  private static final String FORMATS =
      "give the output of lstopo --of xml, nvidia-smi topo -m, amd-smi topology, or rocm-smi --showtopo --shownodesbw, or NCCL's topology XML";

  private TopologyFile() {}

  /** Throws {@link BadInput}, naming the line, for a file that is cut off or foreign. */
  public static SavedTopology read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MOST_BYTES);
      if (bytes.length == MOST_BYTES) {
        throw new BadInput(
            file + ": over " + Bytes.text(MOST_BYTES) + ", too large for a topology; " + FORMATS);
      }
      return parse(SavedText.of(file.toString(), bytes));
    } catch (NoSuchFileException e) {
      throw new BadInput(file + ": no such file; " + FORMATS);
    } catch (AccessDeniedException e) {
      throw new BadInput(file + ": permission denied; make the file readable");
    } catch (IOException e) {
      throw new BadInput(file + ": " + e.getMessage() + "; " + FORMATS);
    }
  }

  static SavedTopology parse(SavedText text) {
    if (text.find(XmlElement.START) >= 0) {
      XmlElement root = XmlElement.root(text);
      return root.tag().equals("system")
          ? new SavedTopology(NcclXml.read(text, root))
          : HwlocXml.read(text, root);
    }
    text.checkTableLength();
    if (text.find(AmdSmiText.SIGN) >= 0) {
      return new SavedTopology(AmdSmiText.read(text));
    }
    if (NvidiaSmiText.isIn(text)) {
      return NvidiaSmiText.read(text);
    }
    throw text.fault(0, "this is not a topology; " + FORMATS);
  }
}
