import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import urlslice.Plan;
import urlslice.Url;

/** Uses the Java API with nothing but the jar. Its argument is an empty folder. */
final class ApiTest {
  private ApiTest() {}

  public static void main(String[] arguments) throws Exception {
    partsAndFields();
    oddText();
    longUrls();
    errors();
    manyThreads();
    travelling(Path.of(arguments[0], "sites"));
  }

  private static void partsAndFields() {
    Url url = Url.split("https://kim@WWW.Example.co.uk:8080/é?q=a+b#");
    equal(List.of("https", "kim", "WWW.Example.co.uk"), List.of(url.scheme(), url.userinfo(), url.host()));
    equal(List.of("8080", "/é", "q=a+b", ""), List.of(url.port(), url.path(), url.query(), url.fragment()));
    equal(List.of("example.co.uk", 8080, false), List.of(url.get("domain"), url.get("port_number"), url.get("valid")));
    equal("a b", url.get("param:q"));
    equal(null, url.get("param:other"));
    equal(null, Url.split("").host());
    equal("", Url.split("").toString());

    Plan plan = Plan.fromJson("{\"fields\": [\"host\", \"depth\"], \"base\": \"http://a.org/b/\"}");
    equal(List.of("host", "depth"), plan.columns());
    equal(List.of("a.org", 2), plan.apply("c"));
    equal(Arrays.asList(null, null), plan.apply((String) null));
  }

  private static void oddText() {
    equal("/%E9\0", Url.split("/é\0".getBytes(ISO_8859_1)).path());
    equal("/\uFFFDa\uD83D\uDE00", Url.split("/\uD83Da\uD83D\uDE00").path());
    byte[] reused = "/a".getBytes(ISO_8859_1);
    Url url = Url.split(reused);
    reused[1] = 'b';
    equal("a", url.get("file"));
  }

  /** The buffer grows for the URL, grows again for the answer, and then shrinks. */
  private static void longUrls() {
    Plan plan = Plan.fromJson("{\"fields\": [\"path\", \"path_decoded\", \"url\"]}");
    for (int length : new int[] {1, 2000, 4000, 5000, 1_000_000, 3}) {
      String path = "/" + "%41é".repeat(length);
      List<String> want = List.of(path, "/" + "Aé".repeat(length), path + "?");
      equal(want, plan.apply(path + "?"));
    }
  }

  private static void errors() {
    refused("host", () -> Url.split("a").get("hots"));
    refused("cannot be read", () -> Plan.fromJson("{"));
    refused("missing", () -> Plan.fromJson("{\"site\": [\"@missing\"]}"));
    refused("x".repeat(20_000), () -> Url.split("a").get("x".repeat(20_000)));
  }

  /** Plans are also made and freed meanwhile. */
  private static void manyThreads() throws Exception {
    Plan shared = Plan.fromJson("{\"fields\": [\"domain\", \"param:n\"]}");
    Callable<Integer> task =
        () -> {
          long own = System.identityHashCode(Thread.currentThread());
          for (int row = 0; row < 5000; row++) {
            String url = "http://w.s" + own + ".com/?n=%31" + row;
            equal(List.of("s" + own + ".com", "1" + row), shared.apply(url));
            if (row % 1000 == 0) {
              equal(List.of(url), Plan.fromJson("{}").apply(url));
              System.gc();
            }
          }
          return 0;
        };
    var threads = Executors.newFixedThreadPool(8);
    try {
      for (var done : threads.invokeAll(IntStream.range(0, 8).mapToObj(i -> task).toList())) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private static void travelling(Path list) throws Exception {
    Files.writeString(list, "a.org\n" + "b.org\n".repeat(5000));
    String path = list.toString().replace('\\', '/');
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(Plan.fromJson("{\"fields\": [\"tld\"], \"not_site\": [\"@" + path + "\"]}"));
    }
    Files.delete(list);
    Plan plan = (Plan) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    equal(List.of(List.of(), List.of("net")), List.of(plan.apply("w.a.org"), plan.apply("a.net")));
  }

  private static void equal(Object want, Object found) {
    if (!Objects.equals(want, found)) {
      throw new AssertionError("wanted " + want + ", but found " + found);
    }
  }

  private static void refused(String cause, Runnable call) {
    try {
      call.run();
    } catch (IllegalArgumentException error) {
      equal(true, error.getMessage().contains(cause));
      return;
    }
    throw new AssertionError("not refused: " + cause);
  }
}
