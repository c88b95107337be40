package mutantkiller;

import java.util.*;
import org.testng.*;

public final class RunTestNg extends Cases {
  public static void main(String[] arguments) {
    new RunTestNg().start(arguments);
  }

  @Override
  void run(List<String> classes) throws ClassNotFoundException {
    List<Class<?>> types = new ArrayList<>();
    for (String name : classes) {
      types.add(Class.forName(name, false, getClass().getClassLoader()));
    }
    TestNG testng = new TestNG(false);
    testng.setVerbose(0);
    testng.setTestClasses(types.toArray(new Class<?>[0]));
    testng.setGroups(String.join(",", included));
    testng.setExcludedGroups(String.join(",", excluded));
    TestListenerAdapter results = new TestListenerAdapter();
    testng.addListener((ITestNGListener) results);
    testng.run();
    tell("passed", results.getPassedTests());
    tell("skipped", results.getSkippedTests());
    tell("failed", results.getFailedTests());
    tell("failed", results.getConfigurationFailures());
  }

  private void tell(String outcome, List<ITestResult> results) {
    for (ITestResult result : results) {
      String name = result.getTestClass().getName() + "." + result.getMethod().getMethodName();
      record(outcome, name, outcome.equals("failed") ? result.getThrowable() : null);
    }
  }
}
