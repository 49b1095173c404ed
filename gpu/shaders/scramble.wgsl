// A hash of one word. Its high bits are the best mixed.

fn scramble(word: u32) -> u32 {
    let once = (word ^ (word >> 15u)) * SCRAMBLE;
    return (once ^ (once >> 13u)) * SCRAMBLE;
}
