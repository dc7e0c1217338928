package ringside.plan;

import java.io.Serializable;

/**
 * A host as its user names it.
 *
 * @param address what the launcher is given: a name or an IPv4 address, perhaps after {@code user@}
 * @param slots the most ranks that it takes, or {@link #UNSTATED}
 */
public record Host(String address, int slots) implements Serializable {
  public static final int UNSTATED = 0;
  public static final Host LOCAL = new Host("localhost", UNSTATED);

  /** Whether the address plainly stands for the host that calls itself {@code name}. */
  public boolean isNamed(String name) {
    return address.equalsIgnoreCase(name)
        || address.equalsIgnoreCase(withoutDomain(name))
        || withoutDomain(address).equalsIgnoreCase(name);
  }

  private static String withoutDomain(String name) {
    return name.contains(".") ? name.substring(0, name.indexOf('.')) : name;
  }

  @Override
  public String toString() {
    return slots == UNSTATED ? address : address + ":" + slots;
  }
}
