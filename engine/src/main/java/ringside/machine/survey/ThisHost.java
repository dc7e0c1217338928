package ringside.machine.survey;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.plan.CpuSet;
import ringside.run.LaunchInfo;

/** What the kernel says of the machine that this process runs on. */
public final class ThisHost {
  private ThisHost() {}

  public static String name() {
    return read(Path.of("/proc/sys/kernel/hostname"));
  }

  public static boolean givesThisProcessATerminal() {
    // After the name come the state, the parent, the group, the session and the terminal.
    return !read(Path.of("/proc/self/stat")).matches("(?s).*\\) \\S+ \\d+ \\d+ \\d+ 0 .*");
  }

  public static LaunchInfo.HostInfo describe() {
    return new LaunchInfo.HostInfo(
        name(),
        cpuModel(read(Path.of("/proc/cpuinfo"))),
        CpuSet.parse(read(Path.of("/sys/devices/system/cpu/online"))).size(),
        meminfoBytes(Path.of("/proc/meminfo"), "MemTotal").orElse(0),
        System.getProperty("os.version"));
  }

  // Arm's kernel gives no name, only the numbers of the core's maker and design.
  static String cpuModel(String cpuinfo) {
    Matcher named = Pattern.compile("(?m)^(?:model name|cpu)\\s*: (.*)").matcher(cpuinfo);
    Matcher arm =
        Pattern.compile("(?s)CPU implementer\\s*: (\\w+).*?CPU part\\s*: (\\w+)").matcher(cpuinfo);
    if (arm.find()) {
      return "Arm (implementer %s, part %s)".formatted(arm.group(1), arm.group(2));
    }
    return named.find() ? named.group(1) : System.getProperty("os.arch");
  }

  static OptionalLong meminfoBytes(Path meminfo, String field) {
    Matcher line = Pattern.compile("(?m)^" + field + ": *(\\d+) kB").matcher(read(meminfo));
    return line.find()
        ? OptionalLong.of(Long.parseLong(line.group(1)) * 1024)
        : OptionalLong.empty();
  }

  /** Empty where a container hides the file. */
  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8).strip();
    } catch (IOException hidden) {
      return "";
    }
  }
}
