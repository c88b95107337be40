class Broken {
    int neverCompiles = "No change to another subproject may build this one.";
}
