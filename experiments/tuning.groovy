// Does Open MPI choose its all-reduce algorithm well on this machine? Variables sweep like any word.
// The command tune races all algorithms, and writes the rules.
include 'shared/quick.groovy'    // relative to this file

// A script is ordinary Groovy, with variables, loops and methods.
Map<String, Integer> algorithms = [recursive_doubling: 3, ring: 4]

experiment('algorithms') {
    description "Open MPI's own choice against ${algorithms.keySet().join(' and ')}"
    ops all_reduce
    env OMPI_MCA_coll_tuned_use_dynamic_rules: 1,
        OMPI_MCA_coll_tuned_allreduce_algorithm: [own: null, *: algorithms]    // null is unset
}
