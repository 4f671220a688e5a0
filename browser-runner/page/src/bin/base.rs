use planlab_page as _;

fn main() {}
