/// Repeats a block with its index as a constant: `unroll!(i in 8 => { … })` for 0 to 7.
///
/// Rotation counts and array indices must be constants for a round to stay in registers, and the
/// compiler declines to unroll a large loop.
///
/// `unroll!(i below K => { … })` takes a constant of at most 8. It is for what gets inlined thousands
/// of times into one kernel, where so many small loops would take the compiler minutes.
#[macro_export]
macro_rules! unroll {
    ($i:ident below $count:ident => $body:block) => {{
        const { assert!($count <= 8) };
        $crate::unroll!($i below $count in [0 1 2 3 4 5 6 7] => $body)
    }};
    ($i:ident below $count:ident in [$($value:literal)*] => $body:block) => {{
        $(if const { $value < $count } {
            let $i: usize = $value;
            $body
        })*
    }};
    ($i:ident in 2 => $body:block) => { $crate::unroll!($i in [0 1] => $body) };
    ($i:ident in 4 => $body:block) => { $crate::unroll!($i in [0 1 2 3] => $body) };
    ($i:ident in 5 => $body:block) => { $crate::unroll!($i in [0 1 2 3 4] => $body) };
    ($i:ident in 6 => $body:block) => { $crate::unroll!($i in [0 1 2 3 4 5] => $body) };
    ($i:ident in 8 => $body:block) => { $crate::unroll!($i in [0 1 2 3 4 5 6 7] => $body) };
    ($i:ident in 16 => $body:block) => {
        $crate::unroll!($i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] => $body)
    };
    ($i:ident in [$($value:literal)*] => $body:block) => {{
        $({
            let $i: usize = $value;
            $body
        })*
    }};
}
