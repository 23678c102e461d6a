package urlslice.internal;

import java.lang.ref.Cleaner;
import java.util.List;

/** A prepared plan in native memory, which is freed once this object is unreachable. */
public final class NativePlan {
  private static final Cleaner CLEANER = Cleaner.create();

  final long address;

  /** Prepares a serialised plan, and reads the lists that it names. */
  public NativePlan(String json) {
    long own = (Long) Exchange.ask(Operation.PREPARE, null, Utf8.of(json), null).get(0);
    address = own;
    CLEANER.register(this, () -> Native.free(own));
  }

  /** The name of each column, and then its SQL type, in turns. */
  public List<Object> headings() {
    return Exchange.ask(Operation.HEADINGS, this, null, null);
  }

  /** The serialised form, which needs no file. */
  public String toJson() {
    return (String) Exchange.ask(Operation.SERIALIZE, this, null, null).get(0);
  }
}
