@import ringside.reports.render.page.JunitReport
@import ringside.reports.render.page.JunitReport.Ending
@param JunitReport report
<testsuites name="${report.name()}" tests="${report.tests()}" failures="${report.count(Ending.FAILURE)}" errors="${report.count(Ending.ERROR)}" skipped="${report.count(Ending.SKIPPED)}">
  @for(var suite : report.suites())
    <testsuite name="${suite.name()}" tests="${suite.cases().size()}" failures="${suite.count(Ending.FAILURE)}" errors="${suite.count(Ending.ERROR)}" skipped="${suite.count(Ending.SKIPPED)}">
      @for(var test : suite.cases())
        <testcase classname="${suite.name()}" name="${test.name()}">
          @if(test.outcome() == Ending.FAILURE)
            <failure message="${test.message()}"></failure>
          @elseif(test.outcome() == Ending.ERROR)
            <error message="${test.message()}"></error>
          @elseif(test.outcome() == Ending.SKIPPED)
            <skipped message="${test.message()}"></skipped>
          @endif
        </testcase>
      @endfor
    </testsuite>
  @endfor
</testsuites>
