package urlslice.spark;

import java.util.LinkedHashMap;
import java.util.Map;
import urlslice.internal.NativePlan;

/** Keeps the latest plans that have lists, since Spark makes its expressions anew for each task. */
final class Plans {
  private static final int KEPT = 4;

  /** A shorter plan is quickly prepared, and is not worth the place of a longer one. */
  private static final int SHORT_CHARACTERS = 4096;

  /** The one that was used longest ago comes first. */
  private static final Map<String, NativePlan> LATEST = new LinkedHashMap<>(16, 0.75f, true);

  private Plans() {}

  static NativePlan of(String json) {
    if (json.length() < SHORT_CHARACTERS) {
      return new NativePlan(json);
    }
    synchronized (LATEST) {
      NativePlan plan = LATEST.computeIfAbsent(json, NativePlan::new);
      if (LATEST.size() > KEPT) {
        LATEST.remove(LATEST.keySet().iterator().next());
      }
      return plan;
    }
  }
}
