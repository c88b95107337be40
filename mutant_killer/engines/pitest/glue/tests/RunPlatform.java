package mutantkiller;

import java.util.List;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

public final class RunPlatform extends Cases implements TestExecutionListener {
  private String running;

  public static void main(String[] arguments) {
    new RunPlatform().start(arguments);
  }

  @Override
  void run(List<String> classes) {
    Launcher launcher = LauncherFactory.create();
    for (String name : classes) {
      running = name;
      LauncherDiscoveryRequestBuilder request =
          LauncherDiscoveryRequestBuilder.request().selectors(DiscoverySelectors.selectClass(name));
      if (!included.isEmpty()) {
        request.filters(TagFilter.includeTags(included));
      }
      if (!excluded.isEmpty()) {
        request.filters(TagFilter.excludeTags(excluded));
      }
      launcher.execute(request.build(), this);
    }
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    record("skipped", running + "." + test.getUniqueId(), null);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    String name = running + "." + test.getUniqueId();
    if (result.getStatus() == TestExecutionResult.Status.FAILED) {
      record("failed", name, result.getThrowable().orElse(null));
    } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
      record("skipped", name, null);
    } else if (test.isTest()) {
      record("passed", name, null);
    }
  }
}
