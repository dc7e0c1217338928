onFinish { run -> println run.exitCode() }

[stop, skip, skip_slow].each { answer ->
    experiment("acceptance words, $answer") {
        hostfile      auto
        onHostFailure answer
        linkRate      400.Gbps
        duration      2.h
        ops           all_reduce
        links {
            peers     8
            tolerance 15.percent
        }
        expect no_bad_hosts
        expect efficiency, atLeast: 85.percent
        expect bandwidth, atLeast: 40.GBps
    }
}
