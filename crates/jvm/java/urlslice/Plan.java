package urlslice;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import urlslice.internal.Exchange;
import urlslice.internal.NativePlan;
import urlslice.internal.Operation;
import urlslice.internal.Utf8;

/**
 * Fields, rewrites and tests that are prepared once. Any number of threads may use one plan. It is
 * serialised with its lists, so a Flink or Kafka Streams function can hold it. It needs no closing.
 */
public final class Plan implements Serializable {
  private static final long serialVersionUID = 1;

  // Volatile in place of final, which a field that readObject sets cannot be.
  private transient volatile NativePlan prepared;

  private Plan(NativePlan prepared) {
    this.prepared = prepared;
  }

  /**
   * Prepares a JSON object of options, such as {"fields": ["domain"], "where": ["scheme=https"]}.
   *
   * @throws IllegalArgumentException if an option is wrong, or a list cannot be read
   */
  public static Plan fromJson(String json) {
    return new Plan(new NativePlan(json));
  }

  /** The names of the columns, in order. */
  public List<String> columns() {
    List<Object> headings = prepared.headings();
    return IntStream.range(0, headings.size() / 2).mapToObj(i -> (String) headings.get(2 * i)).toList();
  }

  /**
   * The URL's value in each column: a String, an Integer, a Boolean or null. The list is empty if the
   * URL fails a test. A URL that is null has only nulls.
   */
  public List<Object> apply(String url) {
    return apply(Utf8.of(url));
  }

  /** The same, for bytes. In the values, a byte that is not UTF-8 becomes %XX. */
  public List<Object> apply(byte[] url) {
    return Collections.unmodifiableList(Exchange.ask(Operation.APPLY, prepared, url, null));
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    out.writeObject(prepared.toJson());
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    prepared = new NativePlan((String) in.readObject());
  }
}
