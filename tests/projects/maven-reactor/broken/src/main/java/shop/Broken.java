package shop;

// Nothing depends on this module, so nothing should compile it.
public class Broken extends Missing {}
