package urlslice;

import java.util.List;
import java.util.Objects;
import urlslice.internal.Exchange;
import urlslice.internal.NativePlan;
import urlslice.internal.Operation;
import urlslice.internal.Utf8;

/**
 * One URL, split into its parts. Any text splits. A part is as it was written, and null if it is
 * absent. A URL never changes, so any number of threads may use one.
 */
public final class Url {
  private static final NativePlan PARTS =
      new NativePlan(
          """
          {"fields": ["scheme", "userinfo", "host", "port", "path", "query", "fragment"]}""");

  private final byte[] bytes;
  private final List<Object> parts;

  private Url(byte[] bytes) {
    this.bytes = bytes;
    parts = Exchange.ask(Operation.APPLY, PARTS, bytes, null);
  }

  /** Splits a string. Nothing is trimmed. */
  public static Url split(String url) {
    return new Url(Utf8.of(Objects.requireNonNull(url)));
  }

  /** Splits bytes. In the parts, a byte that is not UTF-8 becomes %XX. */
  public static Url split(byte[] url) {
    return new Url(url.clone());
  }

  /** Without its ":". */
  public String scheme() {
    return (String) parts.get(0);
  }

  /** Without its "@". */
  public String userinfo() {
    return (String) parts.get(1);
  }

  /** As written, with the brackets of an IPv6 address. */
  public String host() {
    return (String) parts.get(2);
  }

  /** As written, number or not. */
  public String port() {
    return (String) parts.get(3);
  }

  /** Never null, but may be empty. */
  public String path() {
    return (String) parts.get(4);
  }

  /** Without its "?". */
  public String query() {
    return (String) parts.get(5);
  }

  /** Without its "#". */
  public String fragment() {
    return (String) parts.get(6);
  }

  /**
   * Any field, such as "domain", "depth" or "param:q": a String, an Integer, a Boolean or null.
   *
   * @throws IllegalArgumentException if there is no such field
   */
  public Object get(String field) {
    return Exchange.ask(Operation.FIELD, null, bytes, Utf8.of(field)).get(0);
  }

  /** The whole URL. */
  @Override
  public String toString() {
    return (String) get("url");
  }
}
