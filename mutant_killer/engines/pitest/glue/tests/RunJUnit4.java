package mutantkiller;

import java.util.*;
import org.junit.runner.*;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

public final class RunJUnit4 extends Cases {
  public static void main(String[] arguments) {
    new RunJUnit4().start(arguments);
  }

  @Override
  void run(List<String> classes) throws ClassNotFoundException {
    JUnitCore junit = new JUnitCore();
    junit.addListener(new Listener());
    for (String name : classes) {
      Class<?> type = Class.forName(name, false, getClass().getClassLoader());
      if (holdsTests(type)) {
        Runner runner = Request.aClass(type).getRunner();
        try {
          if (!included.isEmpty() || !excluded.isEmpty()) {
            new ByCategory(included, excluded, name).apply(runner);
          }
        } catch (NoTestsRemainException allExcluded) {
          continue;
        }
        junit.run(runner);
      }
    }
  }

  /** JUnit fails a helper class that is merely named like a test. */
  private static boolean holdsTests(Class<?> type) {
    boolean holds =
        type.isAnnotationPresent(RunWith.class) || junit.framework.Test.class.isAssignableFrom(type);
    for (Class<?> at = type; at != null; at = at.getSuperclass()) {
      holds |= Arrays.stream(at.getDeclaredMethods()).anyMatch(m -> m.isAnnotationPresent(org.junit.Test.class));
    }
    return holds;
  }

  private final class Listener extends RunListener {
    private final Set<Description> told = new HashSet<>();

    private void tell(String outcome, Description test, Throwable error) {
      told.add(test);
      record(outcome, test.getClassName() + "." + test.getDisplayName(), error);
    }

    @Override
    public void testFailure(Failure failure) {
      tell("failed", failure.getDescription(), failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
      tell("skipped", failure.getDescription(), null);
    }

    @Override
    public void testIgnored(Description test) {
      tell("skipped", test, null);
    }

    @Override
    public void testFinished(Description test) {
      if (!told.contains(test)) {
        tell("passed", test, null);
      }
      told.remove(test);
    }
  }
}
