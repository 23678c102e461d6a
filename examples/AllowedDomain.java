import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import urlslice.Plan;
import urlslice.Url;

/**
 * Maps a URL to its domain, or to null if it is blocked. Flink's MapFunction and Kafka Streams'
 * ValueMapper have this shape: the object is made once, sent to the workers, and called for each
 * record.
 *
 * <p>java -cp target/native/urlslice.jar examples/AllowedDomain.java BLOCK_LIST URL...
 */
public final class AllowedDomain implements Function<String, String>, Serializable {
  private static final long serialVersionUID = 1;

  private final Plan plan;

  /** The list is read here, and travels inside the plan. */
  public AllowedDomain(String blockList) {
    String inJson = blockList.replace("\\", "\\\\").replace("\"", "\\\"");
    plan =
        Plan.fromJson(
            """
            {"fields": ["domain"], "not_site": ["@%s"]}"""
                .formatted(inJson));
  }

  @Override
  public String apply(String url) {
    List<Object> values = plan.apply(url);
    return values.isEmpty() ? null : (String) values.get(0);
  }

  public static void main(String[] arguments) {
    AllowedDomain domain = new AllowedDomain(arguments[0]);
    for (String text : List.of(arguments).subList(1, arguments.length)) {
      Url url = Url.split(text);
      System.out.println(domain.apply(text) + " " + url.path() + " " + url.get("param:q"));
    }
  }
}
