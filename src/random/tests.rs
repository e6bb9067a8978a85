use num_complex::Complex;

use super::{Generator, Sfmt};

#[test]
fn words_match_the_published_sequence() {
    let mut words = Sfmt::new(1234);
    assert_eq!([(); 4].map(|()| words.next_u32()), [3440181298, 1564997079, 1510669302, 2930277156]);
}

#[test]
fn seed_zero_starts_as_numo_does() {
    assert!((Generator::new(0).next_f64() - 0.0617545).abs() < 1e-7);
    assert_eq!(Generator::new(1 << 32).next_f64(), Generator::new(0).next_f64());
}

#[test]
fn bulk_draws_equal_single_draws_at_every_alignment() {
    let (low, span) = (Complex::new(-1.0, 2.0), Complex::new(3.0, 0.5));
    for skipped in 0..4 {
        let mut bulk = Generator::new(7);
        bulk.fill_uniform(&mut vec![0f32; skipped], 0.0, 1.0);
        let mut single = bulk.clone();
        let mut values = vec![low; 1000];
        bulk.fill_uniform(&mut values, low, span);
        assert!(values.iter().all(|&value| value == single.next_uniform(low, span)));
        assert_eq!(bulk.next_f64(), single.next_f64());
    }
}

#[test]
fn integers_cover_exactly_their_range() {
    let mut values = vec![0i8; 10_000];
    Generator::new(1).fill_integers(&mut values, i8::MIN, i8::MAX);
    values.sort_unstable();
    values.dedup();
    assert_eq!(values, (i8::MIN..i8::MAX).collect::<Vec<_>>());
}

#[test]
fn extreme_integer_ranges_terminate() {
    let mut generator = Generator::new(2);
    let mut values = [0i64; 64];
    generator.fill_integers(&mut values, i64::MIN, i64::MAX);
    assert!(values.iter().any(|&x| x < -(1 << 62)) && values.iter().any(|&x| x > 1 << 62));
    generator.fill_integers(&mut values, 5, -5);
    assert_eq!(values, [5; 64]);
    assert_eq!([generator.below(0), generator.below(1)], [0, 0]);
}

#[test]
fn normals_have_the_requested_moments_however_they_are_chunked() {
    let [mut whole, mut chunked] = [(); 2].map(|()| vec![0f64; 40_001]);
    Generator::new(3).fill_normal(&mut whole, 10.0, 2.0);
    let mut generator = Generator::new(3);
    chunked.chunks_mut(126).for_each(|chunk| generator.fill_normal(chunk, 10.0, 2.0));
    assert_eq!(whole, chunked);

    let moment = |power| whole.iter().map(|x| (x - 10.0).powi(power)).sum::<f64>() / whole.len() as f64;
    assert!(moment(1).abs() < 0.05 && (moment(2) - 4.0).abs() < 0.1 && (moment(4) - 48.0).abs() < 3.0);
}
