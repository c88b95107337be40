package mutantkiller;

import java.util.*;
import org.pitest.classinfo.ClassByteArraySource;
import org.pitest.junit.JUnitCompatibleConfiguration;
import org.pitest.junit.adapter.AdaptedJUnitTestUnit;
import org.pitest.testapi.*;

/** PIT's JUnit 4 support, which sees a category only on a class, taught to see one on a method. */
public class Categorised implements TestPluginFactory {
  @Override
  public Configuration createTestFrameworkConfiguration(
      TestGroupConfig groups,
      ClassByteArraySource source,
      Collection<String> excludedRunners,
      Collection<String> methods) {
    return new JUnitCompatibleConfiguration(new TestGroupConfig(), excludedRunners, methods) {
      @Override
      public int priority() {
        return DEFAULT_PRIORITY;
      }

      @Override
      public TestUnitFinder testUnitFinder() {
        TestUnitFinder all = super.testUnitFinder();
        return (type, listener) -> narrowed(type, all.findTestUnits(type, listener), groups);
      }
    };
  }

  private static List<TestUnit> narrowed(Class<?> type, List<TestUnit> all, TestGroupConfig groups) {
    if (all.isEmpty()) {
      return all;
    }
    ByCategory filter =
        new ByCategory(groups.getIncludedGroups(), groups.getExcludedGroups(), type.getName());
    Set<String> chosen = new HashSet<>();
    collect(AdaptedJUnitTestUnit.createRunner(type).getDescription(), filter, chosen);
    List<TestUnit> kept = new ArrayList<>(all);
    kept.removeIf(
        unit -> unit.getDescription().getName().equals(type.getName())
            || !chosen.contains(unit.getDescription().getName()));
    if (kept.isEmpty()) {
      // The class runs as one test, or has none left. Given no unit, PIT would ask its own finder.
      kept.add(new AdaptedJUnitTestUnit(type, Optional.of(filter)));
    }
    return kept;
  }

  private static void collect(org.junit.runner.Description test, ByCategory filter, Set<String> names) {
    if (filter.shouldRun(test)) {
      names.add(test.getDisplayName());
      test.getChildren().forEach(child -> collect(child, filter, names));
    }
  }

  @Override
  public String name() {
    return "junit-categories";
  }

  @Override
  public String description() {
    return "JUnit 4 with categories on methods";
  }
}
