package urlslice.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Turns strings into the bytes that the library takes. */
public final class Utf8 {
  private Utf8() {}

  /** Null for null. Half a surrogate pair becomes U+FFFD: Java's own "?" would start a query. */
  public static byte[] of(String text) {
    if (text == null) {
      return null;
    }
    for (int index = 0; index < text.length(); index++) {
      if (Character.isSurrogate(text.charAt(index))) {
        int[] points = text.codePoints().map(Utf8::unlessHalfPair).toArray();
        return new String(points, 0, points.length).getBytes(UTF_8);
      }
    }
    return text.getBytes(UTF_8);
  }

  private static int unlessHalfPair(int point) {
    return Character.getType(point) == Character.SURROGATE ? 0xFFFD : point;
  }
}
