# frozen_string_literal: true

about "Fourier transforms and filters, which Numo lacks."

signal = ->(title, ruby, python) { job title, ruby, python, numo: false }

signal.call "fft, DComplex 2048", "FFT.fft(spectrum)", "np.fft.fft(spectrum)"
signal.call "fft of a prime length, DComplex 500k", "FFT.fft(waves)", "np.fft.fft(waves)"
signal.call "rfft, SFloat 20k", "FFT.rfft(sound)", "np.fft.rfft(sound)"
signal.call "rfft, 1M", "FFT.rfft(n1000000)", "np.fft.rfft(n1000000)"
signal.call "rfft of each row, SFloat 10k x 96", "FFT.rfft(vectors)", "np.fft.rfft(vectors)"
signal.call "rfft2, 1500 x 1300", "FFT.rfft2(grid)", "np.fft.rfft2(grid)"
signal.call "convolve, 500k with 24", "u.convolve(prices)", "np.convolve(u, prices)"
signal.call "correlate, 500k with 1300", "u.correlate(row)", "np.correlate(u, row)"
signal.call "rolling mean of 30, 500k", "u.sliding_window(30).mean(axis: -1)",
            "np.lib.stride_tricks.sliding_window_view(u, 30).mean(axis=-1)"
