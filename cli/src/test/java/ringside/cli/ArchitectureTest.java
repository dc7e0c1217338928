package ringside.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Data flows one way: script, plan, launches, ranks, run folder, analysis, pages. */
class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("ringside");

  private static String[] packages(String names) {
    return Stream.of(names.split(" +")).map(name -> "ringside." + name).toArray(String[]::new);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          plan                | fault
          dsl                 | fault plan
          run                 | fault plan
          machine..           | fault plan run
          wire                | fault plan run machine..
          runner..            | fault plan run machine.. wire
          rank..              | fault plan run machine.. wire
          reports.importers.. | fault plan run reports.text
          reports.analysis..  | fault plan run reports.importers.trace
          reports..           | fault plan run
          coordinator..       | fault plan run wire dsl runner.. reports..
          """)
  void aPartUsesOnlyWhatLiesBeforeIt(String part, String allowed) {
    noClasses()
        .that()
        .resideInAPackage("ringside." + part)
        .should()
        .dependOnClassesThat(
            resideInAPackage("ringside..")
                .and(resideOutsideOfPackage("ringside." + part))
                .and(resideOutsideOfPackages(packages(allowed))))
        .check(CODE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ringside.rank..       | rank..
          ringside.api          | api cli..
          groovy..              | dsl
          org.codehaus.groovy.. | dsl
          tech.tablesaw..       | reports.. api coordinator..
          jcuda..               | rank.device.cuda
          picocli..             | cli..
          """)
  void onlyTheseKnow(String used, String users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(users))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(used)
        .check(CODE);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("ringside.(**)").should().beFreeOfCycles().check(CODE);
  }

  // The API's names are a promise, and may repeat an internal one.
  @Test
  void aTypesNameHasOneMeaning() {
    assertThat(CODE)
        .filteredOn(
            type -> !type.isAnonymousClass() && !type.getPackageName().equals("ringside.api"))
        .map(JavaClass::getSimpleName)
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }
}
