package urlslice.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;

/** Loads the library from the jar. Its methods are described in src/lib.rs. */
final class Native {
  static {
    load();
  }

  private Native() {}

  static native long call(
      int operation, long plan, long buffer, int capacity, int firstLength, int secondLength);

  static native void free(long plan);

  static native long address(ByteBuffer direct);

  private static void load() {
    String name = System.mapLibraryName("urlslice_jvm");
    try (InputStream library = Native.class.getResourceAsStream(platform() + "/" + name)) {
      if (library == null) {
        throw new UnsatisfiedLinkError("this urlslice.jar was not built for " + platform());
      }
      // Only this user can write to a new temporary folder.
      Path folder = Files.createTempDirectory("urlslice");
      Path file = folder.resolve(name);
      try {
        Files.copy(library, file, StandardCopyOption.REPLACE_EXISTING);
        System.load(file.toAbsolutePath().toString());
      } finally {
        // Windows keeps a loaded library, and then the folder stays too.
        file.toFile().delete();
        folder.toFile().delete();
      }
    } catch (IOException error) {
      throw new UncheckedIOException("urlslice cannot unpack its library to java.io.tmpdir", error);
    }
  }

  /** As DuckDB names it, such as linux_amd64. */
  private static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
    String processor = System.getProperty("os.arch");
    return system.replace("mac", "osx")
        + "_"
        + processor.replace("x86_64", "amd64").replace("aarch64", "arm64");
  }
}
